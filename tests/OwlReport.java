import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Parses a file as Protégé does, and prints what the OWL API makes of it. */
public class OwlReport {
    public static void main(String[] arguments) throws Exception {
        OWLOntology ontology =
                OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(arguments[0]));
        System.out.println("rules " + ontology.getAxiomCount(AxiomType.SWRL_RULE));
        new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(v -> System.out.println("violation " + v));
        ontology.getFormat().getOntologyLoaderMetaData().ifPresent(data ->
                ((RDFParserMetaData) data).getUnparsedTriples().forEach(t -> System.out.println("unparsed " + t)));
    }
}
