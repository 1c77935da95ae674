"""What pages call the traits and the features."""

from oracy.measures.catalogue import catalogue

TRAITS = {
    "delivery_score": ("Delivery", "How clear and smooth you sound"),
    "language_use_score": ("Language use", "Your words and grammar"),
    "topic_development_score": ("Topic development", "How fully you answer"),
}


def label_of(name: str) -> str:
    if name in TRAITS:
        return TRAITS[name][0]
    declared = catalogue().get(name)
    return declared.label if declared else name.replace("_", " ").capitalize()


def meaning_of(trait: str) -> str:
    return TRAITS[trait][1] if trait in TRAITS else ""
