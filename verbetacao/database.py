"""What the released migrations import by this name, so it cannot move into `core`."""

import json


class CellDecoder(json.JSONDecoder):
    """For JSON that holds users' numbers. PostgreSQL gives 1e23 back as an integer, which orjson could not write."""

    def __init__(self) -> None:
        super().__init__(parse_int=lambda digits: float(digits) if len(digits) > 18 else int(digits))
