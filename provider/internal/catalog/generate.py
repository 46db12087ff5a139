"""Writes models.tsv from the genai-prices package. Raise its version in .ci/setup, and run `make prices`."""

import re
from datetime import UTC, date, datetime, time
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from genai_prices.data import providers

NAMES = {
    "anthropic": "anthropic", "aws": "bedrock", "openai": "openai", "azure": "azure", "google": "gemini",
    "deepseek": "deepseek", "groq": "groq", "mistral": "mistral", "x-ai": "xai", "openrouter": "openrouter",
}
TERMS = {"equals": "=", "starts_with": "^", "ends_with": "$", "contains": "*"}
PRICES = ["input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok", "web_searches_kcount"]


def alternatives(clause: Any) -> list[str]:
    """Returns a match clause as alternatives, each of terms joined by &."""
    if hasattr(clause, "or_"):
        return [found for inner in clause.or_ for found in alternatives(inner)]
    if hasattr(clause, "and_"):
        return ["&".join(terms) for terms in product(*map(alternatives, clause.and_))]
    for field, sign in TERMS.items():
        if hasattr(clause, field):
            text = getattr(clause, field).lower()
            return [] if " " in text else [sign + text]
    # Go's expressions have no lookahead.
    if negated := re.fullmatch(r"(.*?)\(\?!(.*)\)", clause.regex):
        return [f"~{negated[1]}&!{negated[1]}(?:{negated[2]})"]
    return ["~" + clause.regex]


def base(price: Any) -> float:
    return float(getattr(price, "base", price) or 0)


def tiers(model: Any) -> dict[str, dict[str, str]]:
    """Returns the service tiers and speeds with prices of their own, each with the context that selects it."""
    found: dict[str, dict[str, str]] = {"": {}}
    for variant in model.price_variants or ():
        tier = variant.when.get("service_tier") or variant.when.get("speed")
        if tier and tier != "default" and len(variant.when) == 1:
            found[tier] = variant.when
    return found


def columns(model: Any, day: date, context: dict[str, str]) -> list[float] | None:
    """Returns a day's prices, at the dearest hour where they vary."""
    hourly = [model.get_prices(datetime.combine(day, time(hour), UTC), context) for hour in range(24)]
    dearest = max(hourly, key=lambda prices: base(getattr(prices, PRICES[0], None)))
    prices: list[Any] = [getattr(dearest, name, None) for name in PRICES]
    if prices[0] is None or prices[1] is None:
        return None
    starts = [price.tiers[0].start for price in prices if getattr(price, "tiers", None)]
    long = [float(price.tiers[-1].price) if getattr(price, "tiers", None) else base(price) for price in prices]
    return [base(price) for price in prices] + ([min(starts), *long] if starts else [])


def changes(model: Any, today: date) -> list[date]:
    """Returns the days on which announced prices start, latest first."""
    conditions = model.prices if isinstance(model.prices, list) else []
    starts = {getattr(condition.constraint, "start_date", today) for condition in conditions}
    return sorted((day for day in starts if day > today), reverse=True)


def main() -> None:
    today = datetime.now(UTC).date()
    lines = [
        f"# {today} from genai-prices {version('genai-prices')} (MIT, Pydantic Services Inc.). Written by generate.py.",
        "# provider, names, service tier, first day, window, then dollars per million input, output, cached, cache-write and",
        "# one-hour cache-write tokens and per thousand web searches, and the same above a number of input tokens",
    ]
    for provider in providers:
        for model in provider.models if provider.id in NAMES else []:
            if provider.id == "openrouter" and not model.context_window:
                continue
            for day, (tier, context) in product([*changes(model, today), today], tiers(model).items()):
                prices = columns(model, day, context) or []
                names = " ".join(alternatives(model.match))
                first = "" if day == today else str(day)
                row = [NAMES[provider.id], names, tier, first, str(model.context_window or 0)]
                lines.append("\t".join(row + [f"{price:.10g}" for price in prices]))
    Path(__file__).with_name("models.tsv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
