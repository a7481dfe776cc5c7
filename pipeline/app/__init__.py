"""One front end, for the workbench that `entitydb open` serves and for the read-only `report.html`."""
