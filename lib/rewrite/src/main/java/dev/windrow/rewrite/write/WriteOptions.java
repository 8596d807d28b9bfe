package dev.windrow.rewrite.write;

import dev.windrow.rewrite.codec.Codec;
import java.util.Optional;

/**
 * How base files are written.
 *
 * @param bloom empty for a table without meta fields, whose files have no filter or key range
 */
public record WriteOptions(
    Codec codec, long rowGroupBytes, int pageBytes, Optional<BloomOptions> bloom) {}
