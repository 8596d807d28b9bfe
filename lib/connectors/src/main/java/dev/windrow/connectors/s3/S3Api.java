package dev.windrow.connectors.s3;

/** All requests that Windrow sends to S3, on behalf of one table. */
record S3Api(S3Sender sender, S3Objects objects, S3Listing listing, S3Uploads uploads) {
  S3Api(S3Sender sender) {
    this(sender, new S3Objects(sender), new S3Listing(sender), new S3Uploads(sender));
  }

  S3Bucket bucket() {
    return sender.bucket();
  }
}
