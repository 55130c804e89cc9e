"""Scores as a table."""

from byline.evaluation.scores import Row, Scores
from byline.text.rouge import KINDS
from byline.text.tables import Table


def score_table(scores: Scores, title: str = "") -> Table:
    rows = list(map(_cells, scores.systems))
    # A column that says nothing of any system is left out.
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    about = (
        f"{scores.items:,} {'accounts' if scores.job == 'bio' else 'posts'}, {scores.split} split. "
        f"Intervals are 95%. Gain and p compare ROUGE-1 with that of {scores.against}."
    )
    return Table(f"{title} {about}".strip(), header, [[row[name] for name in header] for row in rows])


def _cells(row: Row) -> dict[str, str]:
    def spread(name: str, form: str) -> str:
        value, ends = getattr(row, name), row.intervals.get(name)
        return f"{value:{form}} ({ends[0]:{form}} to {ends[1]:{form}})" if ends else ""

    return {
        "System": row.system,
        **{f"ROUGE-{kind[-1]}": spread(kind, ".1f") for kind in KINDS},
        "Gain": spread("gain", "+.0%"),
        "p": "" if row.p_value is None else f"{row.p_value:.3f}" if row.p_value >= 0.001 else "under 0.001",
        "Style": "" if row.style is None else f"{row.style:.3f}",
        "Buzzword": "" if row.buzzwords is None else f"{row.buzzwords:.0%}",
        "Unsupported": f"{row.unsupported:.0%}",
        "Empty": f"{row.empty:.0%}" if row.empty else "",
    }
