import numpy as np

from eigenfaces.arrays import identical_groups


def test_one_pixel_tells_images_apart():
    rows = np.zeros((5, 200), np.uint8)
    rows[[1, 4], 7] = 1
    rows[2, 199] = 1
    assert identical_groups(rows[:3], rows[3:]) == [[0, 3], [1, 4]]
