package dev.windrow.stores;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.hadoop.hive.metastore.txn.TxnStore;
import org.apache.hadoop.hive.metastore.txn.TxnUtils;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's own metastore on loopback, with {@link HudiLocks} beside it, on Spark's class path. */
public final class MetastoreProcess {
  private MetastoreProcess() {}

  public static void main(String[] arguments) throws Exception {
    HiveConf conf = new HiveConf();
    TxnDbUtil.prepDb(conf);
    // Hive's own start would listen on every interface.
    ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    TThreadPoolServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(socket))
                .processor(
                    new ThriftHiveMetastore.Processor<>(
                        new HiveMetaStore.HMSHandler("tests", conf))));
    new Thread(server::serve).start();
    HudiLocks.serve(Map.of("port", socket::getLocalPort, "expire", () -> expire(conf)));
  }

  /** Ends every lock, as the metastore's housekeeper does with those that are silent. */
  private static boolean expire(HiveConf conf) {
    TxnStore locks = TxnUtils.getTxnStore(conf);
    long usual = locks.setTimeout(-1);
    locks.performTimeOuts();
    locks.setTimeout(usual);
    return true;
  }
}
