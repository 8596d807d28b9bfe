package dev.windrow.rewrite.column;

/**
 * The place of each of a batch's values in the dictionary that they came from. An encoder then
 * looks up each distinct value once, and maps ids to ids.
 *
 * @param dictionary is the same object for all batches of one dictionary
 * @param size is above every id
 */
@SuppressWarnings("ArrayRecordComponent")
public record DictionaryIds(Object dictionary, int size, int[] ids) {}
