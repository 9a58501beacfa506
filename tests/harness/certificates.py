"""Throw-away certificates for servers on loopback."""

import subprocess
from pathlib import Path


def make_certificate(folder: Path, name: str, *options: str | Path) -> tuple[Path, Path]:
    """Returns the key and the certificate, which signs itself unless `options` for openssl name an authority."""
    key, certificate = folder / f"{name}.key", folder / f"{name}.pem"
    command = ["openssl", "req", "-x509", "-noenc", "-days", "2", "-newkey", "rsa:2048"]
    files = ["-subj", f"/CN={name}", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run([*command, *files, *options], check=True, capture_output=True)
    return key, certificate
