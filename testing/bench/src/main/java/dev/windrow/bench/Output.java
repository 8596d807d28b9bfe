package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;

/** What a run wrote. */
record Output(List<Path> files, int rowGroups, long bytes) {
  /** Refuses another codec, with which the times would not compare. */
  static Output of(List<Path> files, String codec) throws IOException {
    int rowGroups = 0;
    for (Path file : files) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              new LocalInputFile(file),
              ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
        for (BlockMetaData group : reader.getRowGroups()) {
          if (group.getColumns().stream()
              .anyMatch(chunk -> !chunk.getCodec().name().equalsIgnoreCase(codec))) {
            throw new IllegalStateException(file + " is not all " + codec + ".");
          }
          rowGroups++;
        }
      }
    }
    return new Output(files, rowGroups, Folders.bytesOf(files));
  }
}
