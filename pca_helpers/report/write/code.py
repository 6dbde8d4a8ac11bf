"""Python that repeats a report's analysis and draws its figures."""

from collections.abc import Callable, Iterator

from ...analyses.bootstrap.intervals import bootstrap
from ...analyses.parallel_analysis.analysis import parallel_analysis
from ...wording import listing
from ..analysis import Analysis, Keywords
from ..contents import Contents
from ..rows import N_COMMONEST_GROUPS, OTHERS
from . import figures

LINE_LENGTH = 80


def script(contents: Contents) -> str:
    """Without a file to read, it starts from `table`."""
    analysis = contents.analysis
    blocks = [
        [*_reading(contents), *analysis.source.code],
        [*_preparing(analysis), *_fitting(analysis)],
        [*_checking(analysis)],
        [*_drawing(contents)],
    ]
    imports = ["import pca_helpers as ph", "from pca_helpers import plots"]
    if contents.new:
        imports.insert(0, "import pandas as pd")
    if analysis.preparation.encoding:
        imports.append("from pca_helpers.analyses.mixed.encoding import Encoding")
    imports += [line for line in blocks[0] if line.startswith(("from ", "import "))]
    blocks[0] = [line for line in blocks[0] if line not in imports]
    return "\n\n".join("\n".join(block) for block in [dict.fromkeys(imports), *blocks])


def _call(start: str, *arguments: str | None) -> str:
    """A call on one line, or with its arguments indented on several."""
    given = [argument for argument in arguments if argument]
    if len(line := f"{start}({', '.join(given)})") <= LINE_LENGTH:
        return line
    lines = [""]
    for argument in given:
        if lines[-1] and len(lines[-1] + argument) > LINE_LENGTH - 6:
            lines.append("")
        lines[-1] += f" {argument},"
    return f"{start}(\n" + "".join(f"   {line}\n" for line in lines) + ")"


def _reading(contents: Contents) -> Iterator[str]:
    origin = contents.origin
    if not origin.files:
        given = ["table", *(n for n in ("samples", "new") if n in origin.arguments)]
        yield f"# As given to ph.analyze: {listing(given)}"
    for name, (path, reading) in origin.files.items():
        yield _call(f"{name} = ph.read_table", repr(path), *_keywords(reading))
    if contents.new:
        yield "# The report itself reads, prepares and checks new rows as it did these."
        yield _call("report = ph.analyze", "table", *_keywords(origin.arguments))
        yield "placed = report.new"


def _keywords(arguments: Keywords) -> list[str]:
    return [f"{name}={value!r}" for name, value in arguments.items()]


def _preparing(analysis: Analysis) -> Iterator[str]:
    steps, source = analysis.preparation, analysis.source
    if steps.transform == "log":
        logged = steps.log_columns or (steps.encoding and list(source.numbers))
        yield _call("X = ph.prepare.logs", "X", repr(logged) if logged else None)
    elif steps.transform == "counts":
        yield "X = ph.prepare.log_counts(X)"
    elif steps.transform == "log-ratios":
        yield "X = ph.prepare.log_ratios(X)"
    elif steps.transform == "changes":
        names = ["X", "labels", *["times"] * (source.times is not None)]
        names += ["w"] * (source.weights is not None)
        if source.times is not None and not source.times.is_monotonic_increasing:
            yield "rows = times.argsort().to_numpy()"
            yield f"{', '.join(names)} = {', '.join(f'{n}.iloc[rows]' for n in names)}"
        yield "X = X.diff()"
        yield "known = X.notna().any(axis=1).to_numpy()"
        yield f"{', '.join(names)} = {', '.join(f'{n}[known]' for n in names)}"
    if steps.kept and steps.encoding:
        yield f"X = X[{[*steps.kept, *source.categories]!r}]"
    elif steps.kept:
        yield "every = X"
        yield f"chosen = ph.prepare.most_variable(X, {len(steps.kept)}).columns"
        yield "X = X.loc[:, X.columns.isin(chosen)]"
    if steps.encoding:
        weights = None if source.weights is None else "w"
        yield _call(
            "coding = Encoding.learn", "X", repr(list(source.categories)), weights
        )
        yield "X = coding.apply(X)  # a PCA of this is ph.MixedPCA"


def _fitting(analysis: Analysis) -> Iterator[str]:
    k, scale = analysis.pca.n_components_, f"scale={analysis.pca.scale}"
    weights = None if analysis.source.weights is None else "sample_weight=w"
    if analysis.imputation:
        yield f"filling = ph.impute(X, {analysis.n_filling}, {scale})"
        yield "measured, X = X, filling.filled"
        yield _call("pca = filling.pca", str(k), weights)
    else:
        yield _call(f"pca = ph.PCA({k}, {scale}).fit", "X", weights)
    yield "scores = pca.transform(X)"
    yield "loadings = pca.weights() * pca.explained_variance_**0.5"
    if analysis.rotation:
        yield f"rotated = ph.rotate(pca, X, {analysis.rotation.method!r})"
    if analysis.adequacy:
        complete = "measured.dropna()" if analysis.imputation else "X"
        yield f"adequacy = ph.adequacy({complete})"


def _checking(analysis: Analysis) -> Iterator[str]:
    k, scale = str(analysis.pca.n_components_), f"scale={analysis.pca.scale}"
    seed = f"random_state={n}" if (n := analysis.options.random_state) else None
    measured = "measured" if analysis.imputation else "X"
    times, by_time = analysis.times, ""
    if times is not None and not times.is_monotonic_increasing:
        yield "by_time = times.argsort().to_numpy()"
        by_time = ".iloc[by_time]"

    def keywords(function: Callable[..., object], arguments: Keywords) -> list[str]:
        """Those that differ from the function's defaults."""
        defaults = function.__kwdefaults__ or {}
        names = {"sample_weight": f"w{by_time}", "variables": "coding.variables"}
        return [
            f"{key}={names.get(key) or repr(value)}"
            for key, value in arguments.items()
            if (value is not None if key in names else value != defaults[key])
        ]

    arguments = analysis.parallel_arguments
    table = f"{measured}{by_time}"
    yield _call(
        "parallel = ph.parallel_analysis",
        table,
        scale,
        *keywords(parallel_analysis, arguments),
    )
    if analysis.cross_validation:
        if analysis.imputation:
            table += ".fillna(measured.mean())"
        rows = f"rows={arguments['rows']!r}"
        yield _call(
            "validation = ph.cross_validate_components", table, scale, rows, seed
        )
    arguments = analysis.bootstrap_arguments
    table = f"{'every' if 'top' in arguments else 'X'}{by_time}"
    if analysis.imputation:
        again = f"ph.impute(measured{by_time}, {analysis.n_filling}, {scale})"
        table = again if by_time else "filling"
    yield _call(
        "intervals = ph.bootstrap", table, k, scale, *keywords(bootstrap, arguments)
    )
    if analysis.detector:
        yield _call("detector = ph.OutlierDetector", k, scale, "allow_gaps=True", seed)
        yield f"check = detector.fit({measured}).check({measured}, training=True)"


def _drawing(contents: Contents) -> Iterator[str]:
    color = contents.color
    if color is None:
        yield "color = None"
    else:
        yield f"color = labels[{color.name!r}]"
        if contents.merges_colors:
            yield "color = color.astype(str)"
            yield f"common = color.value_counts().index[:{N_COMMONEST_GROUPS}]"
            yield f"color = color.where(color.isin(common), {OTHERS!r})"
    if contents.new and contents.analysis.pca.n_components_ >= 2:
        yield "both = pd.concat([report.scores, placed.scores], ignore_index=True)"
        yield "both = both[['PC1', 'PC2']]"
        yield "kinds = ['fitted rows'] * len(X) + ['new rows'] * len(placed.scores)"
    yield "figures = {"
    for plot in figures.plan(contents):
        yield f"    {plot.name!r}: {plot.code}.figure,"
    yield "}"
    yield "# To save one: figures['scree'].savefig('scree.pdf')"
