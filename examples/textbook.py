"""The whole ORL experiment in plain NumPy. It gives the counts of `eigenfaces evaluate`."""

import numpy as np

import eigenfaces

faces = eigenfaces.load_faces()  # Only the reading is left to the package.
rows = faces.images.reshape(400, -1).astype(float)

# Each person's first five images train, and the other five test.
trains = np.arange(400) % 10 < 5
train_labels, test_labels = faces.labels[trains], faces.labels[~trains]

# The mean comes from the training images alone.
mean = rows[trains].mean(axis=0)
train, test = rows[trains] - mean, rows[~trains] - mean

# The Gram trick: solve the 200 x 200 matrix, and not the 10,304 x 10,304 scatter matrix.
eigenvalues, vectors = np.linalg.eigh(train @ train.T / len(train))
largest = np.argsort(eigenvalues)[::-1][:100]

# Each eigenface is a weighted sum of the training images, scaled to unit length.
basis = train.T @ vectors[:, largest] / np.sqrt(len(train) * eigenvalues[largest])
gallery, probes = train @ basis, test @ basis

for dims in range(10, 101, 10):
    distances = np.square(probes[:, None, :dims] - gallery[:, :dims]).sum(axis=2)
    answers = train_labels[distances.argmin(axis=1)]
    print(f"{dims:3} dims: {(answers == test_labels).sum()} of {len(test)} right")
