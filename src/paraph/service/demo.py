"""A day's work on generated signers, to try the service on."""

from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageOps

from paraph.private_files import private_file
from paraph.progress import track
from paraph.registry import Registry, Role
from paraph.synthesis import Hand

SIGNERS, REFERENCES, GENUINE_ITEMS = 8, 6, 3
AUDIT_SHARE = 0.25  # so that a queue this short still holds some
CLERK = "scanner"
SIGNATURE_ZONE = 0.5, 0.5, 1.0, 0.9
PRINT, PAPER, PEN = "#23405c", "#e4eef2", "#14246e"


def open_demo_registry(folder: Path) -> Registry:
    """What an earlier demo left there is kept, with the reviews made since."""
    registry = Registry(folder / "demo.db", audit_share=AUDIT_SHARE)
    if not registry.tokens.list():
        _fill(registry)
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


def _fill(registry: Registry) -> None:
    hands = [Hand(seed) for seed in range(1, SIGNERS + 1)]
    names = [f"card-{number}.png" for number in range(1, REFERENCES + 1)]
    for hand in track(hands, "Enrolling signers"):
        registry.enroll(hand.name, [hand.genuine(index) for index in range(REFERENCES)], names=names, by=CLERK)
    items = [(hand, turn) for turn in range(GENUINE_ITEMS + 1) for hand in hands]
    for number, (hand, turn) in enumerate(track(items, "Scoring cheques"), 1041):
        is_forged = turn == (hand.seed - 1) % (GENUINE_ITEMS + 1)
        signature = hand.skilled(0) if is_forged else hand.genuine(REFERENCES + turn)
        amount, label = number**3 % 9973 * 2, f"Cheque {number}"
        cheque = _cheque(signature, hand.name, number, amount)
        large = amount > 19_000
        registry.verify(cheque, hand.name, zone=SIGNATURE_ZONE, force_review=large, label=label, key=label, by=CLERK)
    first, second, *_ = hands
    registry.verify(first.genuine(0), first.name, label="Pasted signature", key="pasted", by=CLERK)
    registry.verify(second.skilled(1), [first.name, second.name], label="Joint account", key="joint", by=CLERK)
    registry.verify(Image.new("L", (700, 260), 245), first.name, label="Unsigned slip", key="blank", by=CLERK)


def _cheque(signature: Image.Image, holder: str, number: int, amount: int) -> Image.Image:
    cheque = Image.new("RGB", (1800, 820), PAPER)
    draw = ImageDraw.Draw(cheque)
    draw.text((70, 55), "Specimen Bank", PRINT, font_size=60)
    draw.text((1730, 70), f"No. {number}", PRINT, font_size=36, anchor="ra")
    for y, caption, entry in (250, "Pay", "Sample Supplies Ltd"), (350, "Amount", f"{amount:,}.00"):
        draw.text((70, y - 14), caption, PRINT, font_size=30, anchor="ls")
        draw.text((230, y - 14), entry, "black", font_size=42, anchor="ls")
        draw.line((70, y, 1730, y), PRINT, 2)
    draw.text((70, 520), f"{holder}\nNot negotiable", PRINT, font_size=32, spacing=12)
    draw.text((330, 750), f"{number:06}   00-11-22   0123456789", "black", font_size=42)
    fitted = signature.copy()
    fitted.thumbnail((820, 300))
    whitened = ImageOps.autocontrast(fitted, cutoff=(0, 60))
    box = 1350 - fitted.width // 2, 575 - fitted.height // 2
    paper = cheque.crop((*box, box[0] + fitted.width, box[1] + fitted.height))
    cheque.paste(ImageChops.multiply(paper, ImageOps.colorize(whitened, PEN, "white")), box)
    return cheque
