package dev.windrow.rewrite;

/**
 * A base file to read.
 *
 * @param path relative to the storage's root
 * @param bytes the size that the caller saw; the engine goes by the file itself
 */
public record InputFile(String path, long bytes) {}
