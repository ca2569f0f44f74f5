"""The certificate of a desk that others can reach: the user's, or one that it signs itself."""

import ipaddress
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from fac_bert.app.access.address import is_number
from fac_bert.app.folders import write_secret
from fac_bert.errors import FacBertError, cause

LIFE = timedelta(days=390)  # Apple's systems refuse a longer one.
LEAST_LIFE_LEFT = timedelta(days=30)
SLOW_CLOCKS = timedelta(days=1)


class Certificate(NamedTuple):
    path: Path
    key: Path
    names: list[str]
    fingerprint: str  # As a browser shows it.
    until: datetime


def read_certificate(path: Path, key: Path | None) -> Certificate:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, key, password=bytes)
        read = x509.load_pem_x509_certificate(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FacBertError(
            f"the certificate {path} can't be used ({cause(error)}). Give it in PEM, and its key, "
            "without a password, as --key."
        ) from error
    lists = [e.value for e in read.extensions if isinstance(e.value, x509.SubjectAlternativeName)]
    names = [str(name.value).lower() for own in lists for name in own]
    fingerprint = read.fingerprint(hashes.SHA256()).hex(":").upper()
    return Certificate(path, key or path, names, fingerprint, read.not_valid_after_utc)


def own_certificate(folder: Path, names: Sequence[str]) -> Certificate:
    """It is kept while it fits, since every browser asks again about a new one."""
    path, key_path, now = folder / "certificate.pem", folder / "key.pem", datetime.now(UTC)
    if path.exists():
        kept = read_certificate(path, key_path)
        if names[0].lower() in kept.names and kept.until > now + LEAST_LIFE_LEFT:
            return kept
        path.unlink()  # So that a stop below leaves no certificate with another's key.
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "fac-bert desk")])
    others = [
        x509.IPAddress(ipaddress.ip_address(name)) if is_number(name) else x509.DNSName(name)
        for name in dict.fromkeys(names)
        if name.isascii()
    ]
    made = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - SLOW_CLOCKS)
        .not_valid_after(now + LIFE)
        .add_extension(x509.SubjectAlternativeName(others), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_secret(key_path, secret)
    write_secret(path, made.public_bytes(pem))
    return read_certificate(path, key_path)
