import codecs

import pytest

from sewir import Anonymizer, InputError

TEXT, RESULT = "ለወ/ሮ አልማዝ ከበደ\r\n\r\nCall 0911234567.\r\n", "ለወ/ሮ ግለሰብ/ቧ\r\n\r\nCall [phone].\r\n"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_a_file_is_written_as_it_was_saved(tmp_path, mark, encoding):
    (tmp_path / "in.txt").write_bytes(mark + TEXT.encode(encoding))
    Anonymizer().anonymize_file(tmp_path / "in.txt", str(tmp_path / "new" / "out.txt"))
    assert [file.read_bytes() for file in (tmp_path / "new").iterdir()] == [mark + RESULT.encode(encoding)]


def test_windows_ansi(tmp_path):
    (tmp_path / "in.txt").write_bytes("Ms Renée Dufresne left the café.".encode("cp1252"))
    Anonymizer().anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == "Ms [person] left the café.".encode("cp1252")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7 Almaz", "a PDF"),
        (b"PK\x03\x04Almaz", "Office or ZIP"),
        (b"Almaz\x01\x02\x03 Kebede", "binary"),
        (TEXT.encode()[:8], "not valid utf-8"),
    ],
)
def test_what_is_no_text_is_refused_and_the_old_output_stays(tmp_path, data, cause):
    (tmp_path / "in.txt").write_bytes(data)
    (tmp_path / "out.txt").write_bytes(b"old")
    with pytest.raises(InputError, match=cause):
        Anonymizer().anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt")
    assert sorted(file.read_bytes() for file in tmp_path.iterdir()) == sorted([data, b"old"])


def test_the_input_is_never_overwritten(tmp_path):
    (source := tmp_path / "in.txt").write_bytes(TEXT.encode())
    (tmp_path / "link.txt").hardlink_to(source)
    for target in (source, tmp_path / "link.txt", tmp_path / "new" / ".." / "in.txt"):
        with pytest.raises(InputError, match="never overwritten"):
            Anonymizer().anonymize_file(source, target)
    assert source.read_bytes() == TEXT.encode()
