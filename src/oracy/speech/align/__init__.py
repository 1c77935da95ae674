"""Words placed on the phone posteriors, whether recognised or given."""
