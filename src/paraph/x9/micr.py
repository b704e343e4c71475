"""The account and serial number in a cheque's magnetic code line."""

import re
from dataclasses import dataclass

from paraph.errors import ParaphError

UNREAD = "*"  # for a character that the sorter could not make out


@dataclass(frozen=True)
class CodeLine:
    """As the file gives it. In the two On-Us fields, `/` stands for the On-Us symbol."""

    routing: str
    on_us: str
    auxiliary: str = ""

    def account_and_serial(self, pattern: re.Pattern[str] | None = None) -> tuple[str, str]:
        """Either is empty if it is not there. A business cheque has its serial in the auxiliary field."""
        if pattern:
            found = pattern.search(self.on_us)
            groups = found.groupdict("") if found else {}
            account, serial = groups.get("account", ""), groups.get("serial", "")
        elif "/" in self.on_us:
            account, _, serial = self.on_us.rpartition("/")
        else:
            account, serial = self.on_us, ""
        if pattern and "serial" not in pattern.groupindex:
            serial = self.account_and_serial()[1]
        return _bare(account), _bare(self.auxiliary) or _bare(serial)


def account_pattern(text: str) -> re.Pattern[str]:
    """A regular expression for the On-Us field, with a group named `account`, and perhaps one named `serial`."""
    try:
        pattern = re.compile(text)
    except re.error as error:
        raise ParaphError(f"The account pattern is not a regular expression: {error}.") from error
    if "account" not in pattern.groupindex:
        raise ParaphError("The account pattern needs a group named account, as in (?P<serial>\\d+)-(?P<account>.*)/")
    return pattern


def _bare(field: str) -> str:
    return field.replace(" ", "").replace("-", "").strip("/")
