"""./dev faults: the daemon under load while things go wrong around it, with its output checked."""
