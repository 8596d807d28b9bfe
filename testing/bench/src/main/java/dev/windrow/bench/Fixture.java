package dev.windrow.bench;

import java.nio.file.Path;

/**
 * A table that is kept between runs and never changed.
 *
 * @param digest of its rows, as {@link Rows#digest} gives it
 */
record Fixture(Path folder, String digest) {}
