import io
from typing import NamedTuple

import pytest
from django.core.management import call_command


class Result(NamedTuple):
    summary: str
    remarks: list[str]


@pytest.fixture
def load(site, tmp_path):
    def load(kind, data, *options):
        path = tmp_path / "data"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        out, err = io.StringIO(), io.StringIO()
        call_command("import_data", kind, path, *options, stdout=out, stderr=err)
        remarks = [line for line in err.getvalue().splitlines() if line.strip() and "%" not in line]
        return Result(out.getvalue().strip(), remarks)

    return load
