"""Check that fax data (ITU-T T.4 and T.6) codes whole rows, and enough of them. Decoders paint over what does not.

Each check raises `ValueError`.
"""

import re
from bisect import bisect_right

# The codes for runs of 0 to 63 pixels, and then for each multiple of 64.
_WHITE = """
    00110101 000111 0111 1000 1011 1100 1110 1111 10011 10100 00111 01000 001000 000011 110100 110101 101010 101011
    0100111 0001100 0001000 0010111 0000011 0000100 0101000 0101011 0010011 0100100 0011000 00000010 00000011
    00011010 00011011 00010010 00010011 00010100 00010101 00010110 00010111 00101000 00101001 00101010 00101011
    00101100 00101101 00000100 00000101 00001010 00001011 01010010 01010011 01010100 01010101 00100100 00100101
    01011000 01011001 01011010 01011011 01001010 01001011 00110010 00110011 00110100 11011 10010 010111 0110111
    00110110 00110111 01100100 01100101 01101000 01100111 011001100 011001101 011010010 011010011 011010100
    011010101 011010110 011010111 011011000 011011001 011011010 011011011 010011000 010011001 010011010 011000
    010011011
"""
_BLACK = """
    0000110111 010 11 10 011 0011 0010 00011 000101 000100 0000100 0000101 0000111 00000100 00000111 000011000
    0000010111 0000011000 0000001000 00001100111 00001101000 00001101100 00000110111 00000101000 00000010111
    00000011000 000011001010 000011001011 000011001100 000011001101 000001101000 000001101001 000001101010
    000001101011 000011010010 000011010011 000011010100 000011010101 000011010110 000011010111 000001101100
    000001101101 000011011010 000011011011 000001010100 000001010101 000001010110 000001010111 000001100100
    000001100101 000001010010 000001010011 000000100100 000000110111 000000111000 000000100111 000000101000
    000001011000 000001011001 000000101011 000000101100 000001011010 000001100110 000001100111 0000001111
    000011001000 000011001001 000001011011 000000110011 000000110100 000000110101 0000001101100 0000001101101
    0000001001010 0000001001011 0000001001100 0000001001101 0000001110010 0000001110011 0000001110100 0000001110101
    0000001110110 0000001110111 0000001010010 0000001010011 0000001010100 0000001010101 0000001011010 0000001011011
    0000001100100 0000001100101
"""
_EITHER = """
    00000001000 00000001100 00000001101 000000010010 000000010011 000000010100 000000010101 000000010110
    000000010111 000000011100 000000011101 000000011110 000000011111
"""
_LENGTHS = [*range(64), *range(64, 2561, 64)]
_RUNS = [dict(zip((codes + _EITHER).split(), _LENGTHS, strict=True)) for codes in (_WHITE, _BLACK)]
_RUN_CODES = [re.compile("|".join(runs)) for runs in _RUNS]
_PASS, _HORIZONTAL = "0001", "001"
_SHIFTS = {"1": 0, "011": 1, "010": -1, "000011": 2, "000010": -2, "0000011": 3, "0000010": -3}
_MODE_CODES = re.compile("|".join([*_SHIFTS, _PASS, _HORIZONTAL]))
_END_OF_LINE = re.compile("0{11}0*+1")
_END_OF_DATA = re.compile(r"0{11}|0*+\Z")
MAX_BAD_ROWS = 0.01  # of a Group 3 page. The telephone line spoils a few, and each stands alone

Row = list[int]  # where the colour changes, first to black


def check_group4(data: bytes, width: int, height: int, *, byte_aligned: bool = False) -> None:
    bits, rows = _Bits(data, width), 0
    row: Row = []
    while not bits.take(_END_OF_DATA):
        row, rows = bits.row_below(row), rows + 1
        if byte_aligned:
            bits.position += -bits.position % 8
    if rows < height:
        raise ValueError("Rows are missing.")


def check_group3(data: bytes, width: int, height: int, *, two_dimensional: bool) -> None:
    """Rows that do not start with an end-of-line code cannot be told apart, and are not checked."""
    bits, sound_rows = _Bits(data, width), 0
    row: Row = []
    if not _END_OF_LINE.match(bits.text):
        return
    while bits.skip_to_next_row():
        start = bits.position
        try:
            row = bits.row_below(row) if two_dimensional and bits.take_bit() == "0" else bits.row_alone()
            sound_rows += bool(_END_OF_DATA.match(bits.text, bits.position))
        except ValueError:
            bits.position = start
    if sound_rows < height - int(MAX_BAD_ROWS * height):
        raise ValueError("Rows are missing or damaged.")


class _Bits:
    def __init__(self, data: bytes, width: int) -> None:
        self.text, self.position, self._width = f"{int.from_bytes(data):0{8 * len(data)}b}", 0, width

    def take(self, codes: re.Pattern[str]) -> re.Match[str] | None:
        if found := codes.match(self.text, self.position):
            self.position = found.end()
        return found

    def skip_to_next_row(self) -> bool:
        start = self.text.find("0" * 11, self.position)
        self.position = len(self.text) if start < 0 else start
        return bool(self.take(_END_OF_LINE))

    def take_bit(self) -> str:
        self.position += 1
        return self.text[self.position - 1 : self.position]

    def row_alone(self) -> Row:
        row: Row = []
        column = 0
        while column < self._width:
            row.append(column := column + self._run(len(row) % 2))
        if column > self._width:
            raise ValueError("A row is too long.")
        return row

    def row_below(self, above: Row) -> Row:
        row: Row = []
        above, column = above + [self._width] * 3, -1
        while column < self._width:
            colour, mode, start = len(row) % 2, self._code(_MODE_CODES), max(column, 0)
            if mode == _HORIZONTAL:
                middle = start + self._run(colour)
                row += middle, (column := middle + self._run(1 - colour))
            else:
                index = bisect_right(above, column)
                index += (index + colour) % 2  # the next change above to the other colour
                if mode == _PASS:
                    column = above[index + 1]
                else:
                    row.append(column := above[index] + _SHIFTS[mode])
            if not start <= column <= self._width:
                raise ValueError("A row is too long, or runs backwards.")
        return row

    def _run(self, colour: int) -> int:
        total = 0
        while (length := _RUNS[colour][self._code(_RUN_CODES[colour])]) >= 64:
            total += length
        return total + length

    def _code(self, codes: re.Pattern[str]) -> str:
        if not (found := self.take(codes)):
            raise ValueError("A code is unknown.")
        return found[0]
