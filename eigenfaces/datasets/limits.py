"""How much is read. Each limit is far above real use, and is checked before memory is spent."""

from eigenfaces.errors import DataError

MAX_FILES = 500_000
MAX_IMAGES = 200_000
MAX_IMAGE_PIXELS = 120_000_000
MAX_SET_PIXELS = 4_000_000_000
MAX_FILE_BYTES = 500_000_000  # of one file in a ZIP
MAX_UNPACKED_BYTES = 16_000_000_000  # of a whole ZIP, or of the arrays in a file
MAX_TABLE_BYTES = 100_000_000
MAX_TABLE_CELLS = 30_000_000  # of a workbook
MAX_SCENE_BYTES = 8_000_000_000
MAX_DENOISED_VALUES = 150_000_000


def check_limit(source: object, amount: int, limit: int, unit: str, remedy: str) -> None:
    if amount > limit:
        raise DataError(f"{source} is past the limit of {limit:,} {unit}. {remedy}.")


def check_set_size(source: object, n_images: int, n_pixels: int = 0) -> None:
    check_limit(source, n_images, MAX_IMAGES, "images", "Use a part of it")
    remedy = "Scale the images down with --size, or choose fewer with --people"
    check_limit(source, n_images * n_pixels, MAX_SET_PIXELS, "pixels in all", remedy)
