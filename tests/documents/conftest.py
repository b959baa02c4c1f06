import pytest


@pytest.fixture
def pdf(tmp_path):
    """Writes a PDF by hand. Each page is the entries of its dictionary, and what it draws."""

    def pdf(*pages, catalog="", objects=(), name="a.pdf"):
        """Further `objects` are numbered from 3."""
        first = 3 + len(objects)
        kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
        parts = [
            f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
            f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        ]
        parts += objects
        for entries, drawing in pages:
            parts.append(f"<</Type/Page/Parent 2 0 R/Contents {len(parts) + 2} 0 R{entries}>>")
            parts.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        text, table = "%PDF-1.7\n", f"xref\n0 {len(parts) + 1}\n0000000000 65535 f \n"
        for number, part in enumerate(parts, 1):
            table += f"{len(text):010} 00000 n \n"
            text += f"{number} 0 obj\n{part}\nendobj\n"
        end = f"trailer<</Size {len(parts) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
        (tmp_path / name).write_bytes((text + table + end).encode("latin-1"))
        return tmp_path / name

    return pdf
