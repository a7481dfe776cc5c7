"""Groups the mentions of a document into chains: section 3 of the paper."""
