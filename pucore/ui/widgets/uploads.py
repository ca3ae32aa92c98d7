"""Giving an uploaded file to a reader."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from streamlit.runtime.uploaded_file_manager import UploadedFile

from pucore.errors import InputError

T = TypeVar("T")


def read_upload(upload: UploadedFile, read: Callable[[Path], T]) -> T:
    """Its name goes into no path, only into an error."""
    with tempfile.TemporaryDirectory(prefix="pucore-") as folder:
        path = Path(folder, "upload" + re.sub(r"[^\w.]", "", Path(upload.name).suffix)[:8])
        path.write_bytes(upload.getvalue())
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(path.name, upload.name, 1)) from error
