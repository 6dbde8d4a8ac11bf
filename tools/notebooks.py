"""Run notebooks side by side, in the same way for the site and for storing."""

import os
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps
from pathlib import Path

import nbformat
import zmq
from joblib import cpu_count
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

ROOT = Path(__file__).resolve().parent.parent
SITE = Path(os.environ.get("OUT", ROOT)).resolve() / "_build" / "html"
CELL_SECONDS = 300
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
KERNEL_ENVIRONMENT = {
    # Many CI systems set Agg, with which a cell would show no figure.
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # A progress bar that shows on a slow day would change a cell's output.
    "TQDM_DISABLE": "1",
    # A cell can call pca-report even if the virtual environment is not activated.
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
}
# Each core runs its own notebook, so more threads would only get in the way.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
)
# Talk to kernels in cipher where pyzmq was built with CurveZMQ, as its wheels are.
ENCRYPTION = "auto" if zmq.has("curve") else "disabled"


def chapters() -> list[Path]:
    """Every notebook of the book."""
    return sorted((ROOT / "chapters").glob("*.ipynb"))


def with_second_start[**P, T](launch: Callable[P, T]) -> Callable[P, T]:
    """Try again if a kernel never answers, as happens now and then on a busy machine.

    Jupyter reports that as a bare RuntimeError. A cell that fails is not run again.
    """

    @wraps(launch)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return launch(*args, **kwargs)
        except RuntimeError as error:
            if type(error) is not RuntimeError:
                raise
            print(f"{error}. Starting another.", file=sys.stderr)
            return launch(*args, **kwargs)

    return attempt


@with_second_start
def run(path: Path) -> NotebookNode:
    """The notebook with fresh outputs. The file is left as it is."""
    client = NotebookClient(
        nbformat.read(path, as_version=4),
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        config=Config(KernelManager={"transport_encryption": ENCRYPTION}),
    )
    environment = {**os.environ, **ONE_THREAD, **KERNEL_ENVIRONMENT}
    began = time.monotonic()
    notebook = client.execute(cwd=path.parent, env=environment)
    print(f"{path.name} ran in {time.monotonic() - began:.0f} s\n", end="", flush=True)
    return notebook


def start(paths: Iterable[Path]) -> dict[Path, Future[NotebookNode]]:
    """Begin to run the notebooks, one on each core, and return at once."""
    pool = ThreadPoolExecutor(cpu_count())
    runs = {path: pool.submit(run, path) for path in paths}
    pool.shutdown(wait=False)
    return runs


def cancel(runs: Iterable[Future[NotebookNode]]) -> None:
    """Drop the runs that have not begun, so that Python can exit."""
    for waiting in runs:
        waiting.cancel()


def store(notebook: NotebookNode, path: Path) -> None:
    """Replace the file in one step, so that it is never half written."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
