"""Every kind of document: its size, how often it is drawn, and what captures it."""

from collections.abc import Callable
from dataclasses import dataclass

from paraph.synthesis.documents import cheques, close_ups, pages
from paraph.synthesis.documents.capture import Device, Scan, capture
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.sheet import Sheet, Supplies

Range = tuple[float, float]
DEVICE_SHARES = {
    Device.SCREEN: 1.0,
    Device.SCANNER: 3.5,
    Device.SORTER: 2.5,
    Device.FAX: 0.5,
    Device.COPIER: 1.2,
    Device.PHONE: 2.0,
}


@dataclass(frozen=True)
class Layout:
    """Sizes are in millimetres. `in_colour` is the share that is captured so, where the device can."""

    draw: Callable[[Sheet], None]
    share: float
    width: Range
    height: Range
    dpi: Range
    in_colour: float

    def sheet(self, dice: Dice, supplies: Supplies, *, dpi: float = 0, in_colour: bool) -> Sheet:
        size = dice.uniform(*self.width), dice.uniform(*self.height)
        return Sheet(dice, supplies, size, dpi=dpi or dice.uniform(*self.dpi), in_colour=in_colour)


LAYOUTS = {
    "cheque": Layout(cheques.cheque, 8, (150, 210), (68, 95), (150, 210), 0.6),
    "letter": Layout(pages.letter, 2.5, (200, 216), (200, 297), (110, 170), 0.15),
    "contract": Layout(pages.contract, 1.6, (200, 216), (200, 297), (110, 170), 0.15),
    "form": Layout(pages.dense_form, 1.6, (150, 216), (140, 297), (110, 170), 0.15),
    "envelope": Layout(pages.envelope, 1.6, (170, 240), (95, 125), (140, 200), 0.3),
    "petition": Layout(pages.petition, 2.5, (190, 280), (110, 200), (120, 200), 0.2),
    "card": Layout(pages.card, 1.3, (110, 210), (70, 170), (120, 200), 0.3),
    "certificate": Layout(pages.certificate, 0.4, (210, 290), (150, 210), (100, 140), 0.4),
    "field": Layout(close_ups.field, 42, (50, 115), (22, 62), (150, 250), 0.5),
    "bare": Layout(close_ups.bare, 11, (35, 85), (16, 45), (100, 280), 0.3),
    "scenery": Layout(close_ups.scenery, 0.8, (60, 150), (50, 110), (100, 150), 0.5),
}


def random_scan(dice: Dice, supplies: Supplies, name: str | None = None) -> Scan:
    """A document of the layout `name`, or of any, captured by any device."""
    layout = LAYOUTS[name or dice.weighted({name: layout.share for name, layout in LAYOUTS.items()})]
    device = dice.weighted(DEVICE_SHARES)
    in_colour = device in (Device.SCREEN, Device.SCANNER, Device.PHONE) and dice.chance(layout.in_colour)
    sheet = layout.sheet(dice, supplies, in_colour=in_colour)
    layout.draw(sheet)
    return capture(sheet, device)
