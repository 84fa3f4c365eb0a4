import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def files_under(*folders):
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    return {str(path.relative_to(ROOT)) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def test_the_wheel_holds_the_packages_with_their_pages_and_compiled_translations(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}

    packages = files_under("verbetacao", "classifier", "ontology")
    # An install looks for these inside the package; see `PAGE_FILES` in the settings.
    page_files = {f"verbetacao/{name}" for name in files_under("templates", "static")}
    assert packed == packages | page_files
    assert "verbetacao/templates/accounts/sign_in.html" in packed
    assert "verbetacao/locale/pt_BR/LC_MESSAGES/django.mo" in packed
