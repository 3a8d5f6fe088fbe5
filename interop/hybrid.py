"""Checks kat/hybrid.json against docs/integration.md, with none of the crate's code.

The vectors' SMAUG-T parts are taken as given: tests/hybrid.rs holds them to the plain KEM.
"""

import json
from hashlib import sha3_256, shake_256
from pathlib import Path

P = 2**255 - 19
BASE = (9).to_bytes(32, "little")


def x25519(scalar: bytes, point: bytes) -> bytes:
    """The function of RFC 7748, as a Montgomery ladder."""
    k = int.from_bytes(scalar, "little") % 2**254 // 8 * 8 + 2**254
    u = int.from_bytes(point, "little") % 2**255
    ladder = [(1, 0), (u, 1)]
    for bit in map(int, f"{k:b}"):
        (x, z), (s, t) = ladder[bit], ladder[1 - bit]
        ladder[bit] = (x * x - z * z) ** 2 % P, 4 * x * z * (x * x + 486662 * x * z + z * z) % P
        ladder[1 - bit] = (x * s - z * t) ** 2 % P, u * (x * t - z * s) ** 2 % P
    x, z = ladder[0]
    return (x * pow(z, P - 2, P) % P).to_bytes(32, "little")


def h(data: bytes) -> bytes:
    return sha3_256(data).digest()


def holds(label: bytes, v: dict[str, bytes]) -> bool:
    seeds = shake_256(v["seed"] + label).digest(96)
    sk_x, ephemeral, pk_x, ct_x = seeds[64:], v["message"][-32:], v["pk"][-32:], v["ct"][-32:]
    key = h(v["key_s"] + x25519(sk_x, ct_x) + h(v["ct"]) + h(v["pk"] + label))
    derived = seeds[:64], x25519(sk_x, BASE), x25519(ephemeral, BASE), key
    return derived == (v["seed_s"], pk_x, ct_x, v["key"])


vectors = json.loads((Path(__file__).parent.parent / "kat/hybrid.json").read_text())
for name in ["TiMER+X25519", "SMAUG-T128+X25519", "SMAUG-T192+X25519", "SMAUG-T256+X25519"]:
    if not holds(name.encode(), {field: bytes.fromhex(text) for field, text in vectors[name].items()}):
        raise SystemExit(f"{name}: the vector does not follow the specification")
    print(f"ok: {name} follows the specification")
