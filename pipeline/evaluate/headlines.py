"""The few lines of scores that end a run."""

from typing import Any


def headlines(metrics: dict[str, Any]) -> list[str]:
    lines = _gold_list_lines(metrics["gold_list"]) if "gold_list" in metrics else []
    if metrics.get("b3"):
        b3 = metrics["b3"]
        lines.append(
            f"B-cubed on {metrics['mentions']:,} labelled names: F1 {b3['f1']:.3f} "
            f"(precision {b3['precision']:.3f}, recall {b3['recall']:.3f})."
        )
    elif "b3" in metrics:
        lines.append("No B-cubed: the labelled documents have no names of this type with an entity.")
    return lines


def _gold_list_lines(scores: dict[str, Any]) -> list[str]:
    if not scores["people"]:
        return ["No score against the gold list: the text names none of its people."]
    side = "beyond" if scores["beyond_baseline"] else "not beyond"
    reach = f"precision {scores['baseline_precision']:.3f} at" if scores["baseline_precision"] else "never reaches"
    lines = [
        f"Gold list of {scores['people']}: precision {scores['precision']:.3f}, recall {scores['recall']:.3f}, "
        f"{side} the single-link baseline ({reach} that recall)."
    ]
    if scores["empty_rows"]:
        lines.append(f"That scores {scores['rows']:,} rows. Another {scores['empty_rows']:,} have no agreed word.")
    if scores["absent"]:
        lines.append(f"Left out of the score, as the text never names them: {', '.join(scores['absent'])}.")
    return lines
