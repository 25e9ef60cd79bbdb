"""The factory: grades deals, and stores, reports and exports them."""
