import java.io.*;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import javax.crypto.KeyGenerator;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.util.PBKDF2Config;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.*;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pkcs.*;
import org.bouncycastle.pkcs.jcajce.*;
import org.bouncycastle.pqc.crypto.smaugt.*;
import org.bouncycastle.pqc.crypto.util.*;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;
import org.bouncycastle.pqc.jcajce.spec.SmaugTParameterSpec;
import org.bouncycastle.util.io.pem.*;

/** Bouncy Castle's side. A request is a line "verb set format hex...", and a reply is "hex...". */
record Peer(SmaugTParameters set, String format) {
    static final HexFormat HEX = HexFormat.of();
    static final char[] PASSWORD = "under the mountain".toCharArray();
    static final SecureRandom RANDOM = new SecureRandom();
    static final Map<String, SmaugTParameters> SETS = Map.of(
        "TiMER", SmaugTParameters.smaugt_modet,
        "SMAUG-T128", SmaugTParameters.smaugt_mode1,
        "SMAUG-T192", SmaugTParameters.smaugt_mode3,
        "SMAUG-T256", SmaugTParameters.smaugt_mode5);

    public static void main(String[] unused) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        Security.addProvider(new BouncyCastlePQCProvider());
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

    List<byte[]> generate() throws Exception {
        if (format.equals("Jca")) {
            var generator = KeyPairGenerator.getInstance("SMAUGT", "BCPQC");
            generator.initialize(SmaugTParameterSpec.fromName(set.getName()));
            var pair = generator.generateKeyPair();
            return List.of(pair.getPrivate().getEncoded(), pair.getPublic().getEncoded());
        }
        var generator = new SmaugTKeyPairGenerator();
        generator.init(new SmaugTKeyGenerationParameters(RANDOM, set));
        var pair = generator.generateKeyPair();
        var secret = (SmaugTPrivateKeyParameters) pair.getPrivate();
        var open = (SmaugTPublicKeyParameters) pair.getPublic();
        if (format.equals("Raw")) {
            return List.of(secret.getEncoded(), open.getEncoded());
        }
        var info = PrivateKeyInfoFactory.createPrivateKeyInfo(secret);
        return List.of(
            format.equals("Encrypted")
                ? toFile("ENCRYPTED PRIVATE KEY", encrypt(info))
                : toFile("PRIVATE KEY", info.getEncoded()),
            toFile("PUBLIC KEY", SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(open).getEncoded()));
    }

    List<byte[]> encapsulate(byte[] key) throws Exception {
        if (format.equals("Jca")) {
            var publicKey = KeyFactory.getInstance("SMAUGT", "BCPQC").generatePublic(new X509EncodedKeySpec(key));
            var kem = KeyGenerator.getInstance("SMAUGT", "BCPQC");
            kem.init(new KEMGenerateSpec.Builder(publicKey, "AES", 256).withNoKdf().build());
            var sent = (SecretKeyWithEncapsulation) kem.generateKey();
            return List.of(sent.getEncapsulation(), sent.getEncoded());
        }
        var open = format.equals("Raw")
            ? new SmaugTPublicKeyParameters(set, key)
            : PublicKeyFactory.createKey(fromFile(key));
        var sent = new SmaugTKEMGenerator(RANDOM).generateEncapsulated(open);
        return List.of(sent.getEncapsulation(), sent.getSecret());
    }

    List<byte[]> decapsulate(byte[] key, byte[] ciphertext) throws Exception {
        if (format.equals("Jca")) {
            var privateKey = KeyFactory.getInstance("SMAUGT", "BCPQC").generatePrivate(new PKCS8EncodedKeySpec(key));
            var kem = KeyGenerator.getInstance("SMAUGT", "BCPQC");
            kem.init(new KEMExtractSpec.Builder(privateKey, ciphertext, "AES", 256).withNoKdf().build());
            return List.of(kem.generateKey().getEncoded());
        }
        var secret = format.equals("Raw")
            ? new SmaugTPrivateKeyParameters(set, key)
            : (SmaugTPrivateKeyParameters) PrivateKeyFactory.createKey(
                format.equals("Encrypted") ? decrypt(fromFile(key)) : fromFile(key));
        return List.of(new SmaugTKEMExtractor(secret).extractSecret(ciphertext));
    }

    static byte[] encrypt(PrivateKeyInfo info) throws Exception {
        var kdf = new PBKDF2Config.Builder().withPRF(PBKDF2Config.PRF_SHA256).withIterationCount(2048).build();
        var cipher = new JcePKCSPBEOutputEncryptorBuilder(kdf, NISTObjectIdentifiers.id_aes256_CBC).setProvider("BC");
        return new PKCS8EncryptedPrivateKeyInfoBuilder(info).build(cipher.build(PASSWORD)).getEncoded();
    }

    static byte[] decrypt(byte[] der) throws Exception {
        var cipher = new JcePKCSPBEInputDecryptorProviderBuilder().setProvider("BC").build(PASSWORD);
        return new PKCS8EncryptedPrivateKeyInfo(der).decryptPrivateKeyInfo(cipher).getEncoded();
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
