"""Ed25519 keys and signatures. Each use has its own prefix, so none passes for another."""

import hmac

from nacl.bindings import crypto_sign, crypto_sign_open, crypto_sign_seed_keypair
from nacl.exceptions import BadSignatureError

SIGNATURE_BYTES = 64


class Signer:
    """A private key, made from its 32-byte seed."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self.author, self._private = crypto_sign_seed_keypair(seed)

    def sign(self, message: bytes) -> bytes:
        return crypto_sign(message, self._private)[:SIGNATURE_BYTES]

    def secret_for(self, table: bytes) -> bytes:
        """This key's share of a table's draw: derived, so that a crash cannot lose it."""
        return hmac.digest(self._seed, b"scoretaker/1 secret" + table, "sha256")


def is_signed(author: bytes, message: bytes, signature: bytes) -> bool:
    try:
        crypto_sign_open(signature + message, author)
    except BadSignatureError:
        return False
    return True
