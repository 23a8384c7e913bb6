import pickle

import pandas
import pytest

from sewir import Anonymizer, InputError

NOTES = ["Mrs Rosalind Ashby rang.", None, "ለወ/ሮ አልማዝ ከበደ ይደውሉ።", "", "Nothing to hide."]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_keeps_its_index_name_and_gaps(dtype):
    column = pandas.Series(NOTES, index=[5, 5, 3, 2, 1], name="note", dtype=dtype)
    result = Anonymizer().anonymize_column(column)
    assert result.dropna().tolist() == ["Mrs [person] rang.", "ለወ/ሮ ግለሰብ/ቧ ይደውሉ።", "", "Nothing to hide."]
    assert (result.name, result.index.tolist(), result.isna().sum()) == ("note", [5, 5, 3, 2, 1], 1)


def test_the_header_is_evidence():
    frame = pandas.DataFrame({"full_name": ["ሰላም ተስፋ", "Hope Wells"], "phone": [911234567, None]})
    assert Anonymizer(style="label").anonymize_column(frame["full_name"]).tolist() == ["<person name>"] * 2
    assert Anonymizer(style="label").anonymize_column(frame["phone"]).dropna().tolist() == ["<phone number>"]
    with pytest.raises(TypeError, match="a column"):
        Anonymizer().anonymize_column(frame)


@pytest.mark.heavy
def test_a_dask_column_gives_the_same_however_it_is_parted():
    frames = pytest.importorskip("dask.dataframe")
    anonymizer, column = Anonymizer(style="pseudonym", key="key"), pandas.Series(NOTES * 2, name="note", dtype="string")
    lazy = pickle.loads(pickle.dumps(anonymizer.anonymize_column(frames.from_pandas(column, npartitions=3))))
    assert lazy.compute().fillna("").tolist() == anonymizer.anonymize_column(column).fillna("").tolist()


def test_only_needs_its_name_in_some_cell():
    _check_only(pandas.Series(NOTES, name="note", dtype="string"))


@pytest.mark.heavy
def test_only_needs_its_name_in_some_partition():
    frames = pytest.importorskip("dask.dataframe")
    _check_only(frames.from_pandas(pandas.Series(NOTES, name="note", dtype="string"), npartitions=3))


def _check_only(column):
    result = Anonymizer().anonymize_column(column, only=["Almaz Kebede"])
    assert list(result.dropna())[:2] == [NOTES[0], "ለወ/ሮ ግለሰብ/ቧ ይደውሉ።"]
    with pytest.raises(InputError, match="nowhere in the column"):
        Anonymizer().anonymize_column(column, only=["Tom Marlowe"])
