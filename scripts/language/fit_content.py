"""Fit `relevance`, `on_topic`, `originality`, `sense` and `alert`; `measure_content` tests them."""

from scripts.language import (
    content_cases,
    fit_alerts,
    fit_relevance,
    fit_sense,
    fit_stock,
    fitting,
    interviews,
)


def main() -> None:
    data = fitting.data_folder(__doc__)
    cases = content_cases.cases(interviews.learners(data) + interviews.natives(data), "train")
    for module in (fit_relevance, fit_stock, fit_sense, fit_alerts):
        module.fit(cases)


if __name__ == "__main__":
    main()
