"""`eigenfaces kl table`"""

from pathlib import Path

import click

from eigenfaces.choices import KERNELS
from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.cli.kl import dims_option, energy_option
from eigenfaces.errors import UsageError, naming
from eigenfaces.files import Writer


@click.command(
    cls=Command,
    usual="dims steps label-column test plot output",
    short_help="Find the KL transform of a table of numbers.",
    epilog=options.examples(
        "kl table points.txt --steps --dims 1",
        "kl table MALE.TXT FEMALE.TXT --test test1.txt --test test2.txt --plot classes.png",
        "kl table rings.csv --label-column ring --kernel rbf",
    ),
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--steps", is_flag=True, help="Show every step, as a textbook solution does.")
@dims_option("all")
@energy_option
@options.no_center
@click.option(
    "--ddof",
    type=click.IntRange(0, 1),
    default=0,
    help="With 1, the matrix is divided by N-1 in place of N.",
)
@click.option(
    "--covariance", is_flag=True, help="The file holds the covariance matrix, and not samples."
)
@click.option("--transpose", is_flag=True, help="The samples are the columns.")
@options.label_column
@options.tables
@click.option("--test", metavar="FILE", multiple=True, help="Rows to classify. May be repeated.")
@click.option("--kernel", type=click.Choice(KERNELS, False), help="Use kernel KL.")
@click.option(
    "--gamma", type=float, help="The kernel's gamma.  [default: from the samples' spread]"
)
@options.plot
@click.option("--rebuilt", is_flag=True, help="Make -o write the rows as rebuilt from --dims.")
@options.output_format
@options.output("FILE", "Write the projected rows as CSV.")
def table(
    files: tuple[str, ...],
    steps: bool,
    dims: int | None,
    energy: float | None,
    center: bool | None,
    ddof: int,
    covariance: bool,
    transpose: bool,
    tables: options.Tables,
    label_column: str | None,
    test: tuple[str, ...],
    kernel: str | None,
    gamma: float | None,
    plot: Path | None,
    rebuilt: bool,
    output_format: str,
    output: Path | None,
) -> None:
    """Print the mean, the matrix, and every eigenvalue and axis of a table.

    With classes, from --label-column or from one file each, also compare three directions for
    telling them apart. The last column of a --test file is the class; 1, 2 .. mean the files in
    the order given.
    """
    paths, test_paths = inputs.expand(files), inputs.expand(test)
    has_classes = label_column is not None or len(paths) > 1
    for clashes, message in [
        (
            covariance and (has_classes or kernel or output or ddof),
            "--covariance takes one matrix and no samples",
        ),
        (kernel and (steps or rebuilt), "--kernel has no matrix for --steps or --rebuilt"),
        (gamma is not None and not kernel, "--gamma goes with --kernel"),
        (rebuilt and not output, "--rebuilt goes with -o FILE"),
    ]:
        if clashes:
            raise UsageError(f"{message}. See `eigenfaces kl table --help`.")
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan(output, ".csv", ".txt")
    guard().protect_files([*paths, *test_paths])

    from eigenfaces.applications.table import samples
    from eigenfaces.applications.table.output import rows_writer, table_printout
    from eigenfaces.applications.table.study import study_table
    from eigenfaces.applications.table.transform import check_shape
    from eigenfaces.datasets.request import TableOptions
    from eigenfaces.datasets.tables import Table, read_table

    def read_samples(path: str) -> Table:
        def check_early(*shape: int) -> None:
            spare = 10 + len(tables["ignore_column"])  # for headings, names and classes
            n_samples, n_features = shape[::-1] if transpose else shape
            with naming(path):
                check_shape(n_samples - spare, n_features - spare, bool(kernel))

        return read_table(path, how, transpose=transpose, check_shape=check_early)

    how = TableOptions(**tables)
    if covariance:  # A matrix has no samples to name or classify, only a name for each row.
        how = how._replace(ignore_column=[*how.ignore_column, "none"])
        [matrix] = [read_table(path, how, transpose=transpose, if_unclear=False) for path in paths]
        read = [matrix._replace(keeps_all=len(matrix.lines) == len(matrix.data_columns))]
    else:
        read = list(map(read_samples, paths))
    training = samples.training_samples(read, label_column)
    if test and not training.classes:
        raise UsageError("--test needs classes. Add --label-column, or give a file for each.")
    tests = [
        samples.test_samples(read_table(path, how, transpose=transpose), training)
        for path in test_paths
    ]
    for each in (each for samples_read in (training, *tests) for each in samples_read.tables):
        for remark in each.remarks:
            outputs.note(remark)

    with naming(training.source):
        study = study_table(
            [training, *tests],
            dims=dims,
            energy=energy,
            center=center is not False,
            ddof=ddof,
            is_matrix=covariance,
            kernel=kernel,
            gamma=gamma,
        )

    for source in study.swapped_sets:
        outputs.note(
            f"Most of {source} comes out wrong. Its class 1 is taken to be {paths[0]}; "
            "if it is not, give the files in the other order."
        )
    written: dict[Path, Writer] = {output: rows_writer(study, rebuilt)} if output else {}
    if plot:
        from eigenfaces.applications.table.plots import table_plot

        written[plot] = outputs.plot_writer(table_plot(study), plot)
    outputs.deliver(table_printout(study, steps), output_format, files=written)
