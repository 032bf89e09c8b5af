import io

import h5py
import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

import milkit

X = np.array([[1.0, 0], [0, 2], [3, 4]])


def mat(**variables):
    savemat(content := io.BytesIO(), variables)
    return content.getvalue()


def test_in_andrews_layout_a_bag_is_positive_if_any_instance_is(read, bags):
    content = mat(features=csc_array(X), bag_ids=[2.0, 1, 2], labels=csc_array([[-1.0, -1, 1]]))
    assert bags(read(content, "a.mat")) == {"2": (1, [[1, 0], [3, 4]]), "1": (-1, [[0, 2]])}


def test_prtools_labels_count_from_one_and_ids_lose_their_padding(read, bags):
    record = {
        "data": X.astype(np.int16),
        "nlab": [[2], [2], [1]],
        "lablist": np.array(["negative", "positive"]),
        "ident": {"milbag": np.array(["m1  ", "m1  ", "m222"])},
    }
    assert bags(read(mat(x=record), "p.mat")) == {
        "m1": ("positive", [[1, 0], [0, 2]]),
        "m222": ("negative", [[3, 4]]),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mat(features=X, bag_ids=[1, 2]), "2 values for 3 instances"),
        (mat(other=X), "holds 'other'"),
        (mat(features=X, bag_ids=[1, 2, 3])[:200], "damaged"),
    ],
    ids=["lengths", "layout", "cut short"],
)
def test_other_matlab_files_are_refused_with_the_cause(refusal, content, cause):
    assert cause in refusal(content, "a.mat")


def test_a_v73_file_is_recognised(tmp_path):
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        file["features"] = X
    with pytest.raises(milkit.MilkitError, match=r"v7\.3.*-v7"):
        milkit.read(tmp_path / "new.mat")
