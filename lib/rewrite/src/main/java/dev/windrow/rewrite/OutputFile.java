package dev.windrow.rewrite;

/**
 * A base file to write.
 *
 * @param path where it is written, usually in a staging folder
 * @param fileName the name that it will be published under, and so its {@code _hoodie_file_name}
 */
public record OutputFile(String path, String fileName) {}
