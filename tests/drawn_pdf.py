"""Small PDF files, written without a library."""


def pdf(*pages, trailer=""):
    """A page is a list of (x, y, text), counted in points from the top left, or the operators that draw it."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        lines = [] if isinstance(page, str) else page
        drawn = "".join(f"BT /F 10 Tf {x} {792 - y} Td ({text}) Tj ET\n" for x, y, text in lines) or page or ""
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        box = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{box}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1", "replace")
