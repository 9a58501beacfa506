import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * An exactly-once Kafka Streams job that gives each exact address an id from a state store, and adds it to the record.
 *
 * <p>usage: ExactLookup BROKERS INPUT OUTPUT STATE_FOLDER rocksdb|memory
 */
public class ExactLookup implements FixedKeyProcessor<byte[], byte[], byte[]> {
    private static final JsonFactory JSON = new JsonFactory();
    private FixedKeyProcessorContext<byte[], byte[]> context;
    private KeyValueStore<String, Long> ids;
    private long nextId;

    @Override
    public void init(FixedKeyProcessorContext<byte[], byte[]> given) {
        context = given;
        ids = given.getStateStore("ids");
    }

    private static String address(byte[] order) {
        try (JsonParser parser = JSON.createParser(order)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                parser.nextToken();
                if (parser.currentName().equals("address")) {
                    return parser.getText();
                }
                parser.skipChildren();
            }
            throw new IOException("no address");
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    @Override
    public void process(FixedKeyRecord<byte[], byte[]> record) {
        byte[] order = record.value();
        String address = address(order);
        Long id = ids.get(address);
        if (id == null) {
            id = ++nextId;
            ids.put(address, id);
        }
        String quoted = new String(JsonStringEncoder.getInstance().quoteAsString(address));
        String answer = ",\"answer\":{\"canonical\":\"" + quoted + "\",\"cluster\":\"" + id + "\"}}";
        ByteArrayOutputStream enriched = new ByteArrayOutputStream(order.length + answer.length());
        enriched.write(order, 0, order.length - 1);
        enriched.writeBytes(answer.getBytes(StandardCharsets.UTF_8));
        context.forward(record.withValue(enriched.toByteArray()));
    }

    public static void main(String[] args) {
        Properties properties = new Properties();
        properties.put("bootstrap.servers", args[0]);
        properties.put("application.id", args[2]);
        properties.put("state.dir", args[3]);
        properties.put("processing.guarantee", "exactly_once_v2");
        properties.put("producer.batch.size", "262144");
        var store = args[4].equals("memory") ? Stores.inMemoryKeyValueStore("ids") : Stores.persistentKeyValueStore("ids");
        StreamsBuilder builder = new StreamsBuilder();
        builder.addStateStore(Stores.keyValueStoreBuilder(store, Serdes.String(), Serdes.Long()));
        builder.stream(args[1], Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .processValues(ExactLookup::new, "ids")
                .to(args[2], Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        new KafkaStreams(builder.build(), properties).start();
    }
}
