"""One benchmark a module: its docstring says what it measures, and run(bench) measures it."""
