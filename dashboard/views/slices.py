"""Slices: the groups of questions on which the run is weak, and those that the user has saved."""

from hopscope.core.analysis.public import (
    MIN_SLICE_SIZE,
    NOTE_FILTERS,
    Slice,
    accuracy_of,
    delete_slice,
    saved_slices,
    scan_slices,
    select,
    tags_by_question,
)
from hopscope.core.measures.statistics import SIGNIFICANCE, Estimate
from hopscope.core.picture.markup import action, button, cells, table, tag
from hopscope.core.picture.public import meter
from hopscope.dashboard.components import question_list, widgets
from hopscope.dashboard.components.board import board, heading
from hopscope.dashboard.components.deleted import offer_undo
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state.hosting import is_read_only, visible_notes
from hopscope.dashboard.state.session import Setup

SMALLEST_SIZES = (10, MIN_SLICE_SIZE, 100)
SHOWN_IF_NOT_WEAK = 8
COLUMNS = ("Slice", "Questions", "", "Accuracy", "95% interval")


def line(filters: dict[str, str], *values: object) -> object:
    return tag(
        "tr",
        cells(*values),
        data_act=action("go", "browse", question_list.as_parameters(filters)),
        tabindex=0,
    )


def rate_cells(rate: Estimate | None) -> list[object]:
    return (
        [meter(rate.value), f"{rate.value:.1%}", f"{rate.low:.0%} to {rate.high:.0%}"]
        if rate
        else ["", "", ""]
    )


def found_line(found: Slice) -> object:
    mark = found.q_value < SIGNIFICANCE and tag("span", "weak", class_="hs-chip distractor")
    q_value = "< 0.001" if found.q_value < 0.001 else f"{found.q_value:.3f}"
    return line(
        found.filters,
        [question_list.describe(found.filters), mark],
        f"{found.size:,}",
        *rate_cells(found.accuracy),
        f"{found.rest:.1%}",
        q_value,
    )


def own_slices(setup: Setup) -> None:
    # A slice on the notes would tell visitors what they say.
    shown = {
        name: filters
        for name, filters in saved_slices().items()
        if not (is_read_only() and filters.keys() & NOTE_FILTERS)
    }
    if not shown:
        return
    tags = tags_by_question(visible_notes(setup.questions))
    saved = {name: (filters, select(setup.report, filters, tags)) for name, filters in shown.items()}
    lines = (
        line(
            filters,
            [tag("b", name), " ", tag("span", question_list.describe(filters), class_="hs-muted")],
            f"{len(rows):,}",
            *rate_cells(accuracy_of(rows)),
            not is_read_only() and button("Delete", "delete", name),
        )
        for name, (filters, rows) in saved.items()
    )
    board(
        "saved",
        table([*COLUMNS, ""], lines, "numbers metered"),
        handlers={} if is_read_only() else {"delete": delete_slice},
    )
    widgets.csv_button(
        "saved-slices",
        lambda: [
            {
                "slice": name,
                "filters": question_list.describe(f),
                "questions": len(rows),
                "accuracy": (rate := accuracy_of(rows)) and rate.value,
            }
            for name, (f, rows) in saved.items()
        ],
    )


setup = Setup.from_address()
toolbar(setup, title("Slices"))
report = setup.report

sizes = {str(size): f"At least {size} questions" for size in SMALLEST_SIZES}
heading(
    "Weak slices",
    "By relation, question word, length, negation, AMR role and concept degree. Each is tested "
    "against all other questions; q corrects for the number of tests. Click one to browse it.",
)
scanned = scan_slices(
    report,
    int(
        widgets.select(
            "Smallest slice", "size", sizes, str(10 if len(report.rows) < 300 else MIN_SLICE_SIZE), width=260
        )
    ),
)
weak = sum(found.q_value < SIGNIFICANCE for found in scanned)
finding = (
    f"Weak at q < {SIGNIFICANCE}: {weak} of {len(scanned)} slices."
    if weak
    else f"None of the {len(scanned)} slices is weaker than chance can explain. These come closest."
)
if scanned:
    board(
        "found",
        tag("p", finding),
        table(
            [*COLUMNS, "The rest", "q"],
            map(found_line, scanned[: max(weak, SHOWN_IF_NOT_WEAK)]),
            "numbers metered",
        ),
    )
    widgets.csv_button(
        "slices",
        lambda: [
            {
                "slice": question_list.describe(s.filters),
                "questions": s.size,
                "accuracy": s.accuracy.value,
                "rest": s.rest,
                "q": s.q_value,
            }
            for s in scanned
        ],
    )
else:
    board("found", tag("p", "No slice has that many answered questions."))

if is_read_only():
    heading("Saved slices")
else:
    heading(
        "Your slices",
        "Filter the questions on the Browse page, then choose “Save as a slice” under the table.",
    )
with widgets.errors_in_place():
    own_slices(setup)
offer_undo("slice")
