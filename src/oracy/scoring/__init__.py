"""Filter, advisories, models and their fitting, test forms and intervals."""
