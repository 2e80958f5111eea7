import io

from eigenfaces.output.formats import write_csv


def test_csv_opens_in_excel_with_names_as_text():
    file = io.BytesIO()
    write_csv(["person", "value"], [["张三", -1.5], ["=1+1", 2], ["a,b", 3], ["\uff1d1", 4]], file)
    assert (
        file.getvalue().decode()
        == "\ufeffperson,value\n张三,-1.5\n'=1+1,2\n\"a,b\",3\n'\uff1d1,4\n"
    )
