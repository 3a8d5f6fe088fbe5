import java.io.*;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.*;
import org.bouncycastle.pqc.crypto.smaugt.*;
import org.bouncycastle.pqc.crypto.util.*;
import org.bouncycastle.util.io.pem.*;

/** Bouncy Castle's side. A request is a line "verb set format hex...", and a reply is "hex...". */
record Peer(SmaugTParameters set, String format) {
    static final HexFormat HEX = HexFormat.of();
    static final SecureRandom RANDOM = new SecureRandom();
    static final Map<String, SmaugTParameters> SETS = Map.of(
        "TiMER", SmaugTParameters.smaugt_modet,
        "SMAUG-T128", SmaugTParameters.smaugt_mode1,
        "SMAUG-T192", SmaugTParameters.smaugt_mode3,
        "SMAUG-T256", SmaugTParameters.smaugt_mode5);

    public static void main(String[] unused) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            var words = line.split(" ");
            var peer = new Peer(SETS.get(words[1]), words[2]);
            var reply = switch (words[0]) {
                case "generate" -> peer.generate();
                case "encapsulate" -> peer.encapsulate(HEX.parseHex(words[3]));
                case "decapsulate" -> peer.decapsulate(HEX.parseHex(words[3]), HEX.parseHex(words[4]));
                default -> throw new IllegalArgumentException(words[0]);
            };
            System.out.println(String.join(" ", reply.stream().map(HEX::formatHex).toList()));
        }
    }

    List<byte[]> generate() throws IOException {
        var generator = new SmaugTKeyPairGenerator();
        generator.init(new SmaugTKeyGenerationParameters(RANDOM, set));
        var pair = generator.generateKeyPair();
        var secret = (SmaugTPrivateKeyParameters) pair.getPrivate();
        var open = (SmaugTPublicKeyParameters) pair.getPublic();
        if (format.equals("Raw")) {
            return List.of(secret.getEncoded(), open.getEncoded());
        }
        return List.of(
            toFile("PRIVATE KEY", PrivateKeyInfoFactory.createPrivateKeyInfo(secret).getEncoded()),
            toFile("PUBLIC KEY", SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(open).getEncoded()));
    }

    List<byte[]> encapsulate(byte[] key) throws IOException {
        var open = format.equals("Raw")
            ? new SmaugTPublicKeyParameters(set, key)
            : PublicKeyFactory.createKey(fromFile(key));
        var sent = new SmaugTKEMGenerator(RANDOM).generateEncapsulated(open);
        return List.of(sent.getEncapsulation(), sent.getSecret());
    }

    List<byte[]> decapsulate(byte[] key, byte[] ciphertext) throws IOException {
        var secret = format.equals("Raw")
            ? new SmaugTPrivateKeyParameters(set, key)
            : (SmaugTPrivateKeyParameters) PrivateKeyFactory.createKey(fromFile(key));
        return List.of(new SmaugTKEMExtractor(secret).extractSecret(ciphertext));
    }

    byte[] toFile(String label, byte[] der) throws IOException {
        if (format.equals("Der")) {
            return der;
        }
        var text = new StringWriter();
        try (var writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(label, der));
        }
        return text.toString().getBytes(StandardCharsets.US_ASCII);
    }

    byte[] fromFile(byte[] file) throws IOException {
        if (format.equals("Der")) {
            return file;
        }
        var text = new StringReader(new String(file, StandardCharsets.US_ASCII));
        return new PemReader(text).readPemObject().getContent();
    }
}
