"""The product's commands and Annif, one after the other on a corpus folder.

    python -m benchmarks.suggestions CORPUS [--annif PYTHON] [--tenfold]

PYTHON is the interpreter of an environment with `annif[omikuji]==1.5.0`.
"""

import argparse
import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Corpus, document, enlarged, percentiles, report, seconds, write
from benchmarks.score import score
from classifier.model import Model
from classifier.storage import files
from tests.processes import Site


def product(corpus: Path, work: Path, tenfold: bool) -> None:
    data = Corpus.read(corpus)
    test = corpus / "test.jsonl.gz"
    out = work / "suggested.jsonl"
    # An empty cache of compiled loops, as just after installing.
    with Site(work / "site", NUMBA_CACHE_DIR=str(work / "compiled")) as site:
        site.run("import_acordaos", corpus / "train.jsonl.gz")
        first = seconds(lambda: site.run("train"))
        again = seconds(lambda: site.run("train"))
        whole = seconds(lambda: site.run("suggest", test, "--output", out))
        report("verbetacao", **score(test, out), first_train_s=first, train_s=again, suggest_command_s=whole)
        # The command on the file five times over, less the command on it once, leaves out starting up and loading.
        repeated = write(work / "repeated.jsonl.gz", data.test * 5)
        longer = seconds(lambda: site.run("suggest", repeated, "--output", out))
        report("verbetacao bulk", docs_per_s=round(4 * len(data.test) / (longer - whole)))
        model = files.load(Model, next((site.home / "files" / "models").iterdir()))
        model.predict([document(data.test[0])])
        times = [seconds(lambda row=row: model.predict([document(row)])) for row in data.test[:1000]]
        report("verbetacao one", **percentiles(times))
    if tenfold:
        with Site(work / "large", NUMBA_CACHE_DIR=str(work / "compiled")) as site:
            synthetic = write(work / "large.jsonl.gz", enlarged(data.train, 10 * len(data.train)))
            site.run("import_acordaos", synthetic)
            large = seconds(lambda: site.run("train"))
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
            report("verbetacao tenfold", train_s=large, times=large / again, peak_gb=peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=lambda text: Path(text).resolve())
    parser.add_argument("--annif")
    parser.add_argument("--tenfold", action="store_true", help="also train on a synthetic archive ten times the size")
    asked = parser.parse_args()
    with TemporaryDirectory() as work:
        product(asked.corpus, Path(work), asked.tenfold)
        if asked.annif:
            peer = [asked.annif, Path(__file__).with_name("annif_peer.py"), asked.corpus, Path(work) / "annif"]
            printed = subprocess.run(peer, capture_output=True, text=True, check=True).stdout
            figures = [line for line in printed.splitlines() if line.startswith('{"peer"')]
            print("\n".join(figures))


if __name__ == "__main__":
    main()
