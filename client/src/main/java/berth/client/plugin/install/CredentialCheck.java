package berth.client.plugin.install;

import static berth.model.text.InvalidInputException.quote;

import berth.client.plugin.install.recipe.DriverProcess;
import berth.model.text.InvalidInputException;
import berth.model.text.MountFlags;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps credentials out of units and argument lists, which every user of the host can read. */
final class CredentialCheck {
    private static final Pattern URL_WITH_PASSWORD = Pattern.compile("://[^/@:]*:[^/@]+@");
    /** What follows a name such as {@code --token-file} or {@code --use-secrets}. */
    private static final Pattern HARMLESS = Pattern.compile("/.*|true|false|");

    private CredentialCheck() {}

    static void refuseIn(DriverProcess process) {
        process.env().forEach(CredentialCheck::refuse);
        refuseIn(process.args());
        refuseIn(process.engineArgs());
    }

    private static void refuseIn(List<String> args) {
        String flag = "";
        for (String arg : args) {
            refuse(arg.startsWith("-") ? "" : flag, arg);
            flag = arg.startsWith("-") && !arg.contains("=") ? arg : "";
        }
    }

    /** {@code value} may itself have pairs in it, as in {@code --options=user=me,password=x}. */
    private static void refuse(String name, String value) {
        if (URL_WITH_PASSWORD.matcher(value).find()) {
            throw refusal("A URL has a password in it");
        }
        if (MountFlags.carriesCredential(name + "=") && !HARMLESS.matcher(value).matches()) {
            throw refusal(quote(name) + " looks like a credential");
        }
        for (String option : value.split(",", -1)) {
            String[] pair = option.split("=", 2);
            if (pair.length == 2) {
                refuse(pair[0], pair[1]);
            }
        }
    }

    private static InvalidInputException refusal(String finding) {
        return new InvalidInputException(finding + ", and every user can read a unit. Give it to the driver with"
                + " --env-file or --file. If it is no secret, add --no-secret-check.");
    }
}
