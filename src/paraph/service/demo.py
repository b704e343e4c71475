"""A day's work on generated signers, to try the service on."""

from pathlib import Path

from paraph.demo_day import CLERK, clear_day, write_day
from paraph.private_files import private_file
from paraph.registry import Registry, Role

CHEQUES = 40
AUDIT_SHARE = 0.25  # so that a queue this short still holds some


def open_demo_registry(folder: Path) -> Registry:
    """What an earlier demo left there is kept, with the reviews made since."""
    registry = Registry(folder / "demo.db", audit_share=AUDIT_SHARE)
    if not registry.tokens.list():
        _fill(registry, folder / "served-day")
    return registry


def demo_secret(registry: Registry, folder: Path, name: str, role: Role) -> str:
    """The registry keeps only a secret's hash, so the demo keeps its own beside it, for its links to last."""
    kept = folder / f"{name}.token"
    if kept.is_file() and registry.tokens.find(secret := kept.read_text()):
        return secret
    for token in registry.tokens.list():
        if token.name == name:
            registry.tokens.revoke(token.id)
    secret = registry.tokens.create(name, role)[1]
    with private_file(kept) as file:
        file.write(secret.encode())
    return secret


def _fill(registry: Registry, folder: Path) -> None:
    write_day(folder, CHEQUES)
    clear_day(registry, folder)
    signer = registry.signers.list(limit=1).items[0].id
    reference = registry.signers.image(registry.signers.get(signer).active[0].id)
    registry.verify(reference, signer, label="Pasted signature", key="pasted", by=CLERK)
