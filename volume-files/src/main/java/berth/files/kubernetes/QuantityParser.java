package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kubernetes' quantities: berth's sizes, and also {@code 1e9}, {@code .5Gi} and thousandths of a byte. */
final class QuantityParser {
    private static final Pattern EXPONENT_OR_MILLI =
            Pattern.compile("(\\d{1,22}(?:\\.\\d{1,18})?)(?:[eE]([+-]?\\d{1,2})|m)");

    private QuantityParser() {}

    static long parse(String text, String field) {
        String plain =
                text.replaceFirst("^\\+", "").replaceFirst("^\\.(?=\\d)", "0.").replaceFirst("(?<=\\d)\\.(?!\\d)", "");
        Matcher quantity = EXPONENT_OR_MILLI.matcher(plain);
        if (!quantity.matches()) {
            return Sizes.parse(plain, field);
        }
        boolean milli = quantity.group(2) == null;
        BigDecimal bytes =
                new BigDecimal(quantity.group(1)).scaleByPowerOfTen(milli ? -3 : Integer.parseInt(quantity.group(2)));
        // kubectl prints 1.2Gi as 1288490188800m, but whoever writes 500m means megabytes.
        if (milli && bytes.compareTo(BigDecimal.valueOf(1024)) < 0) {
            throw new InvalidInputException(field + " " + quote(text) + " counts thousandths of a byte in Kubernetes."
                    + " Write M or Mi for megabytes.");
        }
        return Sizes.parse(bytes.setScale(0, RoundingMode.CEILING).toPlainString(), field);
    }
}
