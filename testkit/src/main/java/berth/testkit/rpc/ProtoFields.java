package berth.testkit.rpc;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.Map;
import java.util.TreeMap;

/** Reads the fields that many CSI requests share. A request without the field gives an empty value. */
public final class ProtoFields {
    private ProtoFields() {}

    public static boolean exists(Message message, String name) {
        return message.getDescriptorForType().findFieldByName(name) != null;
    }

    public static String text(Message message, String name) {
        FieldDescriptor field = message.getDescriptorForType().findFieldByName(name);
        return field == null ? "" : (String) message.getField(field);
    }

    public static Map<String, String> map(Message message, String name) {
        Map<String, String> entries = new TreeMap<>();
        FieldDescriptor field = message.getDescriptorForType().findFieldByName(name);
        for (int i = 0; field != null && i < message.getRepeatedFieldCount(field); i++) {
            Message entry = (Message) message.getRepeatedField(field, i);
            entries.put(text(entry, "key"), text(entry, "value"));
        }
        return entries;
    }
}
